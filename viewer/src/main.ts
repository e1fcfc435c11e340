// Puts the page together, and keeps it in step with the state and with the files.
import { askServer } from "./answers";
import { captions, isHidden } from "./captions";
import { controls } from "./controls";
import { button, el, fill, turns } from "./dom";
import { askEmbedded } from "./embedded";
import { followKeys } from "./keys";
import { networkOf } from "./network";
import { themeOf } from "./palette";
import { panel } from "./panel";
import { EMPTY, loadScene } from "./scene";
import { search } from "./search";
import { Stage } from "./stage";
import { CHOOSING, DRAWING, type Key, State } from "./state";
import { takeTokenFromAddress } from "./token";

const POLL_MILLISECONDS = 700;

async function start(): Promise<void> {
  const embedded = document.getElementById("graph-data")?.textContent;
  const ask = embedded ? askEmbedded(JSON.parse(embedded)) : askServer;
  if (!embedded) await takeTokenFromAddress();
  let edition = embedded ? "" : await ask("edition");
  const about = await ask("about");
  const state = new State(about, !embedded);
  const problem = el("div", { id: "problem", role: "alert" });
  const report = (error: Error) => fill(problem, error.message);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (state.values.theme ? state.values.theme === "dark" : prefersDark.matches);
  const switchTheme = () => state.set({ theme: isDark() ? "light" : "dark" });
  const go = (place: string, view = state.values.view) =>
    state.set({ view, place, center: about.center ?? "", node: "", uncut: "" }, true);
  const tabs =
    about.center || !about.kinds.document
      ? []
      : [
          ["code", "Folders"],
          ["notes", "Notes"],
        ].map(([view, text]) => button(text, () => go("", view), { value: view }));
  const [finder, details, settings] = [search(ask, state), panel(ask, state), controls(ask, state, report)];
  const words = captions(state, go);
  const drawing = el("div", {
    id: "stage",
    tabIndex: 0,
    role: "application",
    ariaLabel: "The graph. Arrow keys select a node, and Enter opens it.",
  });
  document.title = `${about.name} · KenGraph`;
  document.body.append(
    el(
      "header",
      {},
      button("☰", () => settings.element.toggleAttribute("hidden"), { ariaLabel: "Settings" }),
      el("h1", {}, "KenGraph"),
      ...tabs,
      finder.element,
      button("Fit", () => stage.fit()),
      button("◐", switchTheme, { ariaLabel: "Light or dark" }),
    ),
    settings.element,
    el("main", {}, drawing, words.trail, problem, words.footer),
    details.element,
  );
  settings.element.hidden = innerWidth < 800;
  const stage = new Stage(drawing, state);
  Object.assign(drawing, { stage }); // for tests, which must know where a node is
  let scene = EMPTY;

  function draw(isRefresh: boolean): void {
    const shown = scene.items.filter(({ group }) => !isHidden(state, group));
    const network = networkOf(shown, scene.links, state.values.center);
    stage.show(network, isRefresh);
    words.update(scene, network);
  }

  const turn = turns();
  async function load(isRefresh: boolean): Promise<void> {
    const isLast = turn();
    drawing.dataset.layout = "loading";
    const loaded = await loadScene(ask, state).catch((error: Error) => error);
    if (!isLast()) return;
    fill(problem, loaded instanceof Error && loaded.message);
    scene = loaded instanceof Error ? EMPTY : loaded;
    draw(isRefresh);
    settings.reload();
  }

  let last: Partial<Record<Key, string>> = {};
  function follow(): void {
    const differs = (...keys: Key[]) => keys.some((key) => last[key] !== state.values[key]);
    const isLoading = drawing.dataset.layout === "loading";
    const hasNewTheme = stage.theme !== themeOf(isDark());
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    stage.theme = themeOf(isDark());
    for (const tab of tabs) tab.ariaPressed = `${tab.value === state.values.view}`;
    if (differs(...CHOOSING)) load(!differs(...CHOOSING.filter((key) => key !== "at" && key !== "since")));
    else if (!isLoading && (hasNewTheme || differs(...DRAWING, "hide", "all_links")))
      draw(!differs("layout_algorithm", "force_strength", "link_distance"));
    if (differs("node", "at", "since")) details.update();
    last = state.values;
    stage.repaint();
  }
  state.listen(follow);
  prefersDark.onchange = follow;
  follow();
  followKeys(stage, state, {
    "/": () => finder.input.focus(),
    t: switchTheme,
    Backspace: () => go(state.values.center ? state.values.place : (scene.trail.at(-2)?.id ?? "")),
  });

  while (!embedded) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    if (document.hidden) continue;
    const before = edition;
    edition = await ask("edition").catch((error) => {
      report(error);
      return "";
    });
    if (edition && edition !== before) await Promise.all([load(true), details.update()]);
  }
}

start().catch((error: Error) => {
  const hint = /webgl|blendFunc/i.test(error.message)
    ? "The graph needs WebGL, which this browser has turned off."
    : error.message;
  fill(document.body, el("p", { id: "problem", role: "alert" }, hint));
});
