// The shapes of the server's answers, and the way to ask for them.
import { authorization } from "./token";

export interface Node {
  id: string;
  kind: string;
  name: string;
  path: string | null;
  line: number | null;
  attrs: { title?: string; signature?: string; is_external?: boolean; stale_reason?: string; text?: string };
}
export interface Edge {
  source: string;
  target: string;
  kind: string;
  path?: string;
  line?: number;
  text?: string;
  count?: number;
}
export interface Part {
  id: string;
  kind: string;
  label: string;
  role: string;
  size: number;
}
export interface Overview {
  trail: Part[];
  parts: Part[];
  ties: { source: string; target: string; count: number }[];
  total: number;
  truncated: boolean;
}
export interface Notes {
  nodes: { id: string; label: string; type: string; ref_count: number; notebook_id: string; is_daily_note: boolean }[];
  ends: number[]; // each link's source and target, as positions in `nodes`
}
export interface About {
  name: string;
  kinds: Record<string, number>;
  config: Record<string, string | number | boolean>;
  depth: number;
  center?: string | null;
}
export interface Sites {
  edges: Edge[];
  references?: Edge[];
  unresolved?: Edge[];
  totals: Record<string, number>;
}
export interface Details {
  node: Node;
  source: string | null;
  source_line: number | null;
  members: Node[];
  bases: Node[];
  subtypes: Node[];
  records: Node[];
  links: Edge[];
  related: Edge[];
  totals: Record<string, number>;
  recorded_links: (Edge & { source_name: string; target_name: string; stale_reason: string | null })[];
}
export type Changes = Record<"added" | "removed" | "changed", string[]>;

export interface Answers {
  about: About;
  edition: string;
  overview: Overview;
  neighbourhood: { nodes: Node[]; edges: Edge[]; truncated: boolean };
  notes: Notes;
  notebooks: string[];
  show: Details;
  callers: Sites;
  callees: Sites;
  backlinks: Sites;
  names: Node[];
  search: { node: Node; snippet: string }[];
  changes: Changes;
  revisions: {
    snapshots: { id: string; label: string | null; timestamp: string }[];
    commits: { id: string; subject: string }[];
  };
}
export type Given = Record<string, string>;
export type Ask = <K extends keyof Answers>(question: K, given?: Given) => Promise<Answers[K]>;

export class UnknownName extends Error {}

export const askServer: Ask = async (question, given) => {
  const address = `api/${question}?${new URLSearchParams(given)}`;
  const response = await fetch(address, { headers: authorization() }).catch(() => {
    throw new Error("The server does not answer. Start it again with `kg serve`.");
  });
  if (response.status === 401)
    throw new Error("This page needs the server's token. Open the whole address that `kg serve` printed.");
  if (!response.ok) throw new Error(`The server failed (${response.status}). Its terminal says why.`);
  const { result, error, type } = await response.json();
  if (error) throw type === "UnknownNameError" ? new UnknownName(error) : new Error(error);
  return result;
};
