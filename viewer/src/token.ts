// The server's token. It arrives in the address and is kept in local storage, which, unlike a cookie, belongs to one
// port. So reloads and bookmarks work, a copied address gives nothing away, and open tabs get a new server's token.

const KEY = "kengraph-token";

const header = (token: string | null) => ({ Authorization: `Bearer ${token ?? ""}` });

export const authorization = () => header(localStorage.getItem(KEY));

export async function takeTokenFromAddress(): Promise<void> {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  // An address from an earlier server must not displace the token that works.
  if ((await fetch("api/edition", { headers: header(token) })).ok) localStorage.setItem(KEY, token);
  history.replaceState(null, "", location.pathname + location.hash);
}
