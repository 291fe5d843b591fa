import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const MEDIA = "node_modules/blockly/media";

/** Blockly asks for its pictures and cursors by name, and by default from the internet. */
const blocklyMedia: Plugin = {
  name: "blockly-media",
  generateBundle() {
    for (const fileName of readdirSync(MEDIA).filter((name) => !name.endsWith(".mp3")))
      this.emitFile({ type: "asset", fileName, source: readFileSync(`${MEDIA}/${fileName}`) });
  },
};

// The server embeds one flat folder.
export default defineConfig({
  plugins: [blocklyMedia],
  build: {
    assetsDir: "",
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licences.txt" },
  },
});
