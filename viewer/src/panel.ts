// The side panel: one node's text, and all that it has to do with.
import type { Ask, Details, Edge, Node } from "./answers";
import { button, type Child, el, fill, turns } from "./dom";
import { isOfNotes } from "./kinds";
import type { State } from "./state";

export function panel(ask: Ask, state: State) {
  const element = el("aside", { id: "panel", hidden: true, ariaLabel: "Details" });
  const turn = turns();
  const close = button("×", () => state.set({ node: "" }), { className: "close", ariaLabel: "Close" });
  const row = (id: string, name: string, below: string, stale?: string | null) =>
    el(
      "button",
      { className: "row", onclick: () => state.set({ node: id }, true) },
      el("b", {}, name, stale && el("mark", {}, "stale")),
      below && el("small", {}, below),
      stale && el("small", {}, stale),
    );
  const nodeRow = ({ id, name, kind, attrs }: Node) => row(id, name, attrs.text ?? kind, attrs.stale_reason);
  const site = ({ path, line, text }: Edge) => (path ? `${path}:${line}  ${text ?? ""}` : "");
  const rows = (edges: Edge[] | undefined, end: "source" | "target") =>
    (edges ?? []).map((edge) => row(edge[end], edge[end].replace(/^.*?::|^(function|class|module):/, ""), site(edge)));

  async function contents(name: string, at: string): Promise<Child[]> {
    const shown = await ask("show", { name, at });
    const { node, totals } = shown;
    const isNote = isOfNotes(node.kind);
    const [callers, callees, backlinks] = await Promise.all(
      (["callers", "callees", "backlinks"] as const).map((question) =>
        isNote && question !== "backlinks" ? undefined : ask(question, { name, at }),
      ),
    );
    return [
      el("h2", {}, node.attrs.title || node.name || node.id, node.attrs.stale_reason && el("mark", {}, "stale")),
      el("p", {}, [node.kind, node.path && `${node.path}:${node.line ?? 1}`].filter(Boolean).join(" · ")),
      node.attrs.stale_reason && el("p", {}, node.attrs.stale_reason),
      el(
        "p",
        {},
        button("Neighbourhood", () => state.focus(node.id, node.kind)),
        shown.members.length > 0 && !isNote && button("Open", () => state.open(node.id, node.kind)),
      ),
      source(shown, isNote),
      section("Records", [
        ...shown.records.map(nodeRow),
        ...shown.recorded_links.map((link) =>
          row(
            link.source === node.id ? link.target : link.source,
            `${link.source_name} ${link.kind} ${link.target_name}`,
            "",
            link.stale_reason,
          ),
        ),
      ]),
      section("Callers", rows(callers?.edges, "source"), callers?.totals.edges),
      section("Callees", rows(callees?.edges, "target"), callees?.totals.edges),
      section(
        "Backlinks",
        rows(backlinks?.edges, "source"),
        (backlinks?.totals.links ?? 0) + (backlinks?.totals.mentions ?? 0),
      ),
      section("Links", rows(shown.links, "target"), totals.links),
      section("Other uses", rows(callers?.references, "source"), callers?.totals.references),
      section("Possible uses", rows(callers?.unresolved, "source"), callers?.totals.unresolved),
      section(
        "Related",
        shown.related.flatMap((edge) => rows([edge], edge.source === node.id ? "target" : "source")),
        totals.related,
      ),
      section("Bases", shown.bases.map(nodeRow), totals.bases),
      section("Subtypes", shown.subtypes.map(nodeRow), totals.subtypes),
      !isNote && section("Members", shown.members.map(nodeRow), totals.members),
    ];
  }

  async function update(): Promise<void> {
    const [isLast, { node, at, since }] = [turn(), state.values];
    element.hidden = !node || node.endsWith("/");
    if (element.hidden) return;
    const children = await contents(node, at)
      .catch(async (error) =>
        since ? [el("mark", {}, "removed"), ...(await contents(node, since))] : Promise.reject(error),
      )
      .catch((error) => [el("p", { role: "alert" }, error.message)]);
    if (isLast()) fill(element, close, ...children);
  }
  return { element, update };
}

function source({ source, node }: Details, isNote: boolean): Child {
  const text = node.attrs.text ?? source ?? node.attrs.signature;
  const indent = text?.match(/^[ \t]*/)?.[0] ?? "";
  return (
    text &&
    el(
      "pre",
      { className: isNote || node.attrs.text ? "prose" : "", tabIndex: 0 },
      text.replace(new RegExp(`^${indent}`, "gm"), ""),
    )
  );
}

function section(title: string, rows: HTMLElement[], total = 0): Child {
  const count = total > rows.length ? `${rows.length} of ${total}` : `${rows.length}`;
  return rows.length > 0 && el("details", { open: true }, el("summary", {}, title, el("small", {}, count)), ...rows);
}
