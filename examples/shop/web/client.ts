function post(resource: string, body: object): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  return fetch(`/api/${resource}`, { method: "POST", headers, body: JSON.stringify(body) });
}

export async function pay(prices: number[]): Promise<string> {
  const response = await post("orders", { prices });
  return response.text();
}
