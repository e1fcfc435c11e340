// All that chooses what is shown. It lives in the address, so a view can be bookmarked and Back works.
import type { About } from "./answers";
import { isOfNotes, isType } from "./kinds";

export const FILTERS = [
  "min_refs",
  "show_daily_notes",
  "show_tag_nodes",
  "show_orphan_nodes",
  "show_mentions",
  "cross_tags",
] as const;
export const DRAWING = [
  "layout_algorithm",
  "force_strength",
  "link_distance",
  "node_size_min",
  "node_size_max",
] as const;
export const CHOOSING = [
  "view",
  "place",
  "center",
  "depth",
  "notebook",
  "types",
  "at",
  "since",
  "uncut",
  ...FILTERS,
] as const;
export type Key = (typeof CHOOSING)[number] | (typeof DRAWING)[number] | "node" | "hide" | "all_links" | "theme";
export type Values = Record<Key, string>;

export class State {
  values: Values;
  private readonly defaults: Values;
  private readonly listeners: (() => void)[] = [];

  constructor(
    readonly about: About,
    readonly isLive: boolean,
  ) {
    const settings = [...FILTERS, ...DRAWING]
      .map((key) => [key, about.config[key]])
      .map(([key, value]) => [key, `${typeof value === "boolean" ? Number(value) : value}`]);
    const isVault = !about.center && (about.kinds.document ?? 0) > 4 * (about.kinds.function ?? 0);
    this.defaults = {
      ...Object.fromEntries([...CHOOSING, "node", "hide", "all_links", "theme"].map((key) => [key, ""])),
      ...Object.fromEntries(settings),
      view: isVault ? "notes" : "code",
      center: about.center ?? "",
      types: "document tag",
    };
    this.values = this.read();
    addEventListener("popstate", () => this.announce(this.read()));
  }

  get depth(): string {
    return (
      this.values.depth ||
      `${this.about.center || (this.isLive && this.values.view === "notes") ? this.about.depth : 1}`
    );
  }

  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** A step is one that Back undoes. */
  set(changes: Partial<Values>, isStep = false): void {
    const values = { ...this.values, ...changes };
    const given = Object.entries(values).filter(([key, value]) => value !== this.defaults[key as Key]);
    history[isStep ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(given)}`);
    this.announce(values);
  }

  has(key: Key, word: string): boolean {
    return this.values[key].split(" ").includes(word);
  }

  toggle(key: Key, word: string): void {
    const others = this.values[key].split(" ").filter((other) => other && other !== word);
    this.set({ [key]: (this.has(key, word) ? others : [...others, word]).join(" ") });
  }

  /** Shows what a folder, a file or a type holds; of anything else, the neighbourhood. */
  open(id: string, kind: string): void {
    const holds = this.isLive && this.values.view === "code" && (isType(kind) || /^(module|document)$/.test(kind));
    if (kind !== "folder" && !holds) this.focus(id, kind);
    else this.set({ view: "code", place: id, center: this.defaults.center, node: holds ? id : "", uncut: "" }, true);
  }

  focus(id: string, kind: string): void {
    const isNote =
      this.isLive && (kind === "document" || kind === "tag" || (this.values.view === "notes" && isOfNotes(kind)));
    const center = isNote && kind === "heading" ? id.slice(0, id.lastIndexOf("#")) : id;
    this.set({ view: isNote ? "notes" : "code", center, node: id, notebook: "", uncut: "" }, true);
  }

  private read(): Values {
    return {
      ...this.defaults,
      ...Object.fromEntries(
        [...new URLSearchParams(location.hash.slice(1))].filter(([key]) => Object.hasOwn(this.defaults, key)),
      ),
    };
  }

  private announce(values: Values): void {
    this.values = values;
    for (const listener of this.listeners) listener();
  }
}
