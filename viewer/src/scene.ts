// Turns each kind of answer into the one thing that is drawn.
import { type Ask, type Changes, type Part, UnknownName } from "./answers";
import { groupOf } from "./palette";
import { FILTERS, type State } from "./state";

export interface Item {
  id: string;
  kind: string;
  label: string;
  group: string;
  weight: number;
  isStale?: boolean;
}
export interface Link {
  source: string;
  target: string;
  count: number;
}
export interface Scene {
  items: Item[];
  links: Link[];
  trail: Part[];
  isCut: boolean;
}

const LIMIT = "120";
export const EMPTY: Scene = { items: [], links: [], trail: [], isCut: false };

export async function loadScene(ask: Ask, state: State): Promise<Scene> {
  const { at, since } = state.values;
  if (!since) return sceneAt(ask, state, at);
  const orEmpty = (error: unknown) => (error instanceof UnknownName ? EMPTY : Promise.reject(error));
  const [now, before, changes] = await Promise.all([
    sceneAt(ask, state, at).catch(orEmpty),
    sceneAt(ask, state, since).catch(orEmpty),
    ask("changes", { at, since }),
  ]);
  return compared(now, before, changes);
}

async function sceneAt(ask: Ask, state: State, at: string): Promise<Scene> {
  const { view, center, place, notebook, types, uncut } = state.values;
  const limit = uncut ? "0" : LIMIT;
  if (view === "notes") {
    const filters = Object.fromEntries(FILTERS.map((key) => [key, state.values[key]]));
    const { nodes, ends } = await ask("notes", { at, center, notebook, types, depth: state.depth, ...filters });
    const links: Link[] = [];
    for (let index = 0; index < ends.length; index += 2)
      links.push({ source: nodes[ends[index]].id, target: nodes[ends[index + 1]].id, count: 1 });
    const items = nodes.map(({ id, type, label, ref_count, is_daily_note }) => ({
      id,
      kind: type,
      label: type === "tag" ? label.replace(/^#?/, "#") : label,
      group: is_daily_note ? "daily notes" : groupOf(type),
      weight: ref_count,
    }));
    return { ...EMPTY, items, links };
  }
  if (center) {
    const { nodes, edges, truncated } = await ask("neighbourhood", { at, name: center, depth: state.depth, limit });
    const links = edges.map(({ source, target, count }) => ({ source, target, count: count ?? 1 }));
    const references = referencesIn(links);
    const items = nodes.map(({ id, kind, name, path, attrs }) => ({
      id,
      kind,
      weight: references.get(id) ?? 0,
      isStale: Boolean(attrs.stale_reason),
      label:
        kind === "module" && id === path
          ? id.slice(id.lastIndexOf("/") + 1)
          : kind === "function" && path
            ? id.replace(`${path}::`, "")
            : attrs.title || name,
      group: attrs.is_external ? "outside" : id.startsWith("record:") ? "records" : groupOf(kind),
    }));
    return { ...EMPTY, items, links, isCut: truncated };
  }
  const { parts, ties, trail, truncated } = await ask("overview", { at, place, limit });
  const uses = referencesIn(ties);
  const items = parts.map(({ id, kind, label, role, size }) => ({
    id,
    kind,
    label,
    // Methods all hold the same, so among members it is their use that tells them apart.
    weight: place && !place.endsWith("/") && role !== "outside" ? size - 1 + (uses.get(id) ?? 0) : size,
    group: role === "source" ? groupOf(kind) : role,
  }));
  return { items, links: ties, trail, isCut: truncated };
}

/** The present scene, with what has gone from the earlier one. What holds a change counts as changed. */
function compared(now: Scene, before: Scene, changes: Changes): Scene {
  const [added, removed] = [new Set(changes.added), new Set(changes.removed)];
  const touched = new Set([...added, ...removed, ...changes.changed].flatMap(withHolders));
  const [present, earlier] = [now, before].map((scene) => new Set(scene.items.map(({ id }) => id)));
  const isOnlyHere = ({ id, kind }: Item, ids: Set<string>, other: Scene, shown: Set<string>) =>
    kind === "folder"
      ? touched.has(id) && !other.isCut && ![...shown].some((there) => there.startsWith(id) || id.startsWith(there))
      : ids.has(id);
  const gone = before.items.filter((item) => !present.has(item.id) && isOnlyHere(item, removed, now, present));
  const goneIds = new Set(gone.map(({ id }) => id));
  const mark = (item: Item) =>
    isOnlyHere(item, added, before, earlier) ? "added" : touched.has(item.id) ? "changed" : "unchanged";
  return {
    ...(now === EMPTY ? before : now),
    items: [
      ...now.items.map((item) => ({ ...item, group: mark(item) })),
      ...gone.map((item) => ({ ...item, group: "removed" })),
    ],
    links: [...now.links, ...before.links.filter(({ source, target }) => goneIds.has(source) || goneIds.has(target))],
  };
}

/** By the grammar of ids: `a/b.py::C.d` lies in `a/`, `a/b.py` and `a/b.py::C`. */
function withHolders(id: string): string[] {
  return [
    id,
    ...[...id.matchAll(/\/|::|#|(?<=::.*)\./g)].map(({ 0: mark, index }) =>
      id.slice(0, mark === "/" ? index + 1 : index),
    ),
  ];
}

function referencesIn(links: Link[]): Map<string, number> {
  const references = new Map<string, number>();
  for (const { target, count } of links) references.set(target, (references.get(target) ?? 0) + count);
  return references;
}
