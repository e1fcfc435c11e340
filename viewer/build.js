// Bundles the page into the Python package, with the licences of the libraries that it takes in.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../src/kengraph/web/static";
const common = { bundle: true, minify: true, metafile: true, target: "es2022", legalComments: "none", outdir };
// The worker's code is a string in the page's script, so that an exported page is one file.
const worker = await build({ ...common, entryPoints: ["src/worker.ts"], write: false });
const page = await build({
  ...common,
  entryPoints: [
    { in: "src/main.ts", out: "viewer" },
    { in: "src/style.css", out: "viewer" },
  ],
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
});

const inputs = Object.keys({ ...worker.metafile.inputs, ...page.metafile.inputs });
const libraries = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...libraries].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
const script = `${outdir}/viewer.js`;
writeFileSync(script, `${readFileSync(script, "utf8")}/*\n${licences.join("\n").replaceAll("\r", "")}*/\n`);
