// An exported page has no server, and answers from the graph that it holds.
import {
  type About,
  type Answers,
  type Ask,
  type Edge,
  type Given,
  type Node,
  type Notes,
  type Overview,
  UnknownName,
} from "./answers";

interface Data extends Omit<About, "kinds"> {
  nodes: [string, string, string, string | null, number | null, Node["attrs"]][];
  edges: [number, number, string, number][];
  levels: Record<string, Overview>;
  notes: { nodes: Notes["nodes"]; links: { source_id: string; target_id: string }[] } | null;
}

export function askEmbedded(data: Data): Ask {
  const nodes = data.nodes.map(([id, kind, name, path, line, attrs]) => ({ id, kind, name, path, line, attrs }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const touching = new Map<string, Edge[]>(nodes.map((node) => [node.id, []]));
  const kinds: Record<string, number> = {};
  for (const { kind } of nodes) kinds[kind] = (kinds[kind] ?? 0) + 1;
  for (const [from, to, kind, count] of data.edges) {
    const edge = { source: nodes[from].id, target: nodes[to].id, kind, count };
    for (const end of new Set([edge.source, edge.target])) touching.get(end)?.push(edge);
  }
  const node = (id: string) => {
    const found = byId.get(id);
    if (!found) throw new UnknownName(`\`${id}\` is not in this export.`);
    return found;
  };
  const edges = (id: string, end: "source" | "target", kinds: RegExp) =>
    (touching.get(id) ?? []).filter((edge) => edge[end] === id && kinds.test(edge.kind));
  const targets = (id: string, kinds: RegExp) => edges(id, "source", kinds).map((edge) => node(edge.target));
  const named = (text: string) =>
    nodes
      .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
      .sort((a, b) => a.name.length - b.name.length)
      .slice(0, 20);
  const links = /link|block_ref|embed|tag|mention|documents/;

  const answers: { [K in keyof Answers]?: (given: Given) => Answers[K] } = {
    about: () => ({ ...data, kinds }),
    overview: ({ place }) => {
      if (!Object.hasOwn(data.levels, place)) throw new UnknownName(`\`${place}\` is not in this export.`);
      return data.levels[place];
    },
    neighbourhood: ({ name, depth, limit }) => {
      const distances = new Map([[node(name).id, 0]]);
      const isWhole = name === data.center && Number(depth) >= data.depth;
      for (const [id, distance] of distances) {
        if (distance >= Number(depth) || (distance && (node(id).kind === "tag" || node(id).attrs.is_external)))
          continue;
        for (const edge of touching.get(id) ?? []) {
          const other = edge.source === id ? edge.target : edge.source;
          if (!distances.has(other) && (edge.kind !== "contains" || !distance)) distances.set(other, distance + 1);
        }
      }
      const ids = new Set(isWhole ? byId.keys() : [...distances.keys()].slice(0, Number(limit) || undefined));
      const among = [...ids].flatMap((id) => edges(id, "source", /./)).filter((edge) => ids.has(edge.target));
      return { nodes: [...ids].map(node), edges: among, truncated: ids.size < distances.size };
    },
    notes: () => {
      const numbers = new Map(data.notes?.nodes.map(({ id }, number) => [id, number]));
      const ends = data.notes?.links.flatMap((link) => [link.source_id, link.target_id]) ?? [];
      return { nodes: data.notes?.nodes ?? [], ends: ends.map((id) => numbers.get(id) ?? 0) };
    },
    show: ({ name }) => ({
      node: node(name),
      source: null,
      source_line: null,
      members: targets(name, /contains/),
      bases: targets(name, /extends|implements|overrides/),
      subtypes: edges(name, "target", /extends|implements|overrides/).map((edge) => node(edge.source)),
      records: edges(name, "target", /./)
        .map((edge) => node(edge.source))
        .filter(({ id }) => id.startsWith("record:")),
      links: edges(name, "source", links),
      related: [],
      recorded_links: [],
      totals: {},
    }),
    callers: ({ name }) => ({ edges: edges(name, "target", /calls/), totals: {} }),
    callees: ({ name }) => ({ edges: edges(name, "source", /calls/), totals: {} }),
    backlinks: ({ name }) => ({ edges: edges(name, "target", links), totals: {} }),
    names: ({ text }) => named(text),
    search: ({ text }) => named(text).map((node) => ({ node, snippet: "" })),
  };
  return async (question, given = {}) => {
    const answer = answers[question];
    if (!answer) throw new Error("An exported page cannot answer that. Use `kg serve`.");
    return answer(given);
  };
}
