// The drawing: sigma, its camera, the pointer, and the worker that places the nodes.
import Graph from "graphology";
import Sigma from "sigma";
import { el } from "./dom";
import { type Network, networkOf, sizesOf } from "./network";
import { paint, type Spot } from "./overlay";
import { colourOf, themeOf } from "./palette";
import type { State } from "./state";
import type { Frame, Job } from "./worker";

declare const WORKER_SOURCE: string;
const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const SPAN = 1000; // of a fixed frame: if sigma fitted the graph to the window, link distance would show no effect
const MANY_LINKS = 3000;

export class Stage {
  network = networkOf([], [], "");
  theme = themeOf(false);
  private readonly graph = new Graph();
  private readonly sigma: Sigma;
  private readonly canvas = el("canvas", { className: "overlay" });
  private worker?: Worker;
  private order: number[] = [];
  private lit?: number;
  private dragged?: number;
  private isFitting = true;

  constructor(
    readonly element: HTMLElement,
    private readonly state: State,
  ) {
    this.sigma = new Sigma(this.graph, element, {
      renderLabels: false,
      stagePadding: 0,
      enableCameraRotation: false,
      allowInvalidContainer: true,
      minEdgeThickness: 1.8,
      minCameraRatio: 0.05,
      defaultDrawNodeHover: () => {},
      zoomToSizeRatioFunction: (ratio) => Math.max(ratio, ratio ** 0.4) ** 0.6,
    });
    this.sigma.setCustomBBox({ x: [-SPAN / 2, SPAN / 2], y: [-SPAN / 2, SPAN / 2] });
    element.append(this.canvas);
    this.sigma.on("afterRender", () => this.repaint());
    new ResizeObserver(() => {
      this.sigma.resize();
      if (this.isFitting) this.fit();
      this.sigma.scheduleRender();
    }).observe(element);
    this.followPointer();
  }

  /** With `isRefresh`, nodes start where they are and the camera stays. */
  show(network: Network, isRefresh: boolean): void {
    const { values } = this.state;
    const start = network.items.map(({ id }) => {
      const old = isRefresh ? this.network.numbers.get(id) : undefined;
      return old !== undefined && this.graph.hasNode(old) ? this.position(old) : undefined;
    });
    const sizes = sizesOf(network.items, Number(values.node_size_min) || 1, Number(values.node_size_max) || 1);
    const ties = values.all_links ? network.ties : network.backbone;
    this.worker?.terminate();
    this.worker = new Worker(workerAddress);
    this.element.dataset.layout = "running";
    this.isFitting ||= !isRefresh;
    let [isFirst, notBefore] = [true, 0];
    this.worker.onmessage = ({ data: { positions, isDone } }: MessageEvent<Frame>) => {
      // Drawing a large graph takes long, so most of its frames are dropped to leave time for the user.
      if (!isDone && performance.now() < notBefore) return;
      notBefore = performance.now() + sizes.length / 12;
      if (isFirst) this.replaceNodes(network, sizes);
      isFirst = false;
      this.graph.updateEachNodeAttributes((key, own) =>
        Number(key) === this.dragged
          ? own
          : Object.assign(own, { x: positions[2 * Number(key)], y: positions[2 * Number(key) + 1] }),
      );
      if (!this.graph.size && (isDone || ties.length < MANY_LINKS)) {
        const type = values.view === "code" && ties.length < MANY_LINKS ? "arrow" : "line";
        const color = ties.length < MANY_LINKS / 3 ? this.theme.edge : this.theme.faint;
        for (const { from, to, count } of ties)
          this.graph.addEdge(from, to, { type, color, size: 1.8 + Math.log10(count) * 0.6 });
      }
      if (this.isFitting) this.fit();
      this.sigma.refresh();
      if (isDone && this.element.dataset.layout === "running") this.element.dataset.layout = "done";
    };
    const job: Job = {
      aspect: Math.sqrt((this.element.clientWidth + 1) / (this.element.clientHeight + 1)),
      algorithm: values.layout_algorithm,
      strength: Number(values.force_strength) || 0,
      distance: Number(values.link_distance) || 1,
      ties: network.backbone,
      center: network.numbers.get(values.center) ?? -1,
      sizes,
      start,
    };
    this.worker.postMessage(job);
  }

  spot = (node: number): Spot => ({
    ...this.sigma.graphToViewport(this.position(node)),
    radius: this.sigma.scaleSize(this.graph.getNodeAttribute(node, "size")),
  });

  repaint(): void {
    const { network, theme, order, spot, lit } = this;
    const marked = [this.state.values.node, this.state.values.center].map((id) => network.numbers.get(id));
    paint(this.canvas, { network, theme, order, spot, lit, marked });
  }

  light(node?: number): void {
    this.lit = node;
    this.repaint();
  }

  fit(): void {
    this.isFitting = true;
    if (!this.graph.order) return;
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    this.graph.forEachNode((_, { x, y }) => {
      [left, right, bottom, top] = [Math.min(left, x), Math.max(right, x), Math.min(bottom, y), Math.max(top, y)];
    });
    const { width, height } = this.sigma.getDimensions();
    const scale = Math.max(
      1e-3,
      Math.min(1.5, (width * 0.86) / (right - left + 1), (height * 0.84) / (top - bottom + 1)),
    );
    this.sigma.getCamera().setState({
      x: 0.5 + (left + right) / 2 / SPAN,
      y: 0.5 + (bottom + top) / 2 / SPAN,
      ratio: Math.min(width, height) / SPAN / scale,
    });
  }

  move(right: number, up: number, zoom = 1): void {
    const camera = this.sigma.getCamera();
    this.isFitting = false;
    camera.setState({
      x: camera.x + (right * camera.ratio) / 10,
      y: camera.y + (up * camera.ratio) / 10,
      ratio: camera.ratio / zoom,
    });
  }

  private position(node: number) {
    const { x, y } = this.graph.getNodeAttributes(node);
    return { x, y };
  }

  private replaceNodes(network: Network, sizes: number[]): void {
    this.lit = this.dragged = undefined;
    this.order = [];
    this.network = networkOf([], [], "");
    this.graph.clear();
    for (const [node, { group }] of network.items.entries())
      this.graph.addNode(node, { x: 0, y: 0, size: sizes[node], color: colourOf(group) });
    const isPlain = (node: number) => Number(network.items[node].group === "unchanged");
    this.network = network;
    this.order = [...sizes.keys()].sort((a, b) => isPlain(a) - isPlain(b) || sizes[b] - sizes[a]);
  }

  private followPointer(): void {
    const { sigma, state } = this;
    let hasMoved = false;
    sigma.on("enterNode", ({ node }) => this.light(this.dragged ?? Number(node)));
    sigma.on("leaveNode", () => this.light(this.dragged));
    sigma.on("clickStage", () => state.set({ node: "" }));
    sigma.on("clickNode", ({ node }) => {
      const { id, kind } = this.network.items[Number(node)];
      if (hasMoved) return;
      if (kind === "folder") state.open(id, kind);
      else state.set({ node: id });
    });
    sigma.on("doubleClickNode", ({ node, preventSigmaDefault }) => {
      const { id, kind } = this.network.items[Number(node)];
      preventSigmaDefault();
      state.open(id, kind);
    });
    for (const event of ["downStage", "wheelStage", "wheelNode", "downNode"] as const) {
      sigma.on(event, () => {
        this.isFitting = hasMoved = false;
      });
    }
    sigma.on("downNode", ({ node }) => {
      this.dragged = Number(node);
    });
    sigma.on("moveBody", ({ event }) => {
      if (this.dragged === undefined) return;
      event.preventSigmaDefault();
      const { x, y } = this.spot(this.dragged);
      hasMoved ||= Math.hypot(event.x - x, event.y - y) > this.spot(this.dragged).radius + 3;
      if (!hasMoved) return;
      this.graph.mergeNodeAttributes(this.dragged, sigma.viewportToGraph(event));
      this.worker?.postMessage({ node: this.dragged, ...sigma.viewportToGraph(event) });
    });
    addEventListener("pointerup", () => {
      this.dragged = undefined;
    });
  }
}
