import { defineConfig } from "vite";

// The server embeds one flat folder.
export default defineConfig({
  build: { assetsDir: "", modulePreload: false, chunkSizeWarningLimit: 1000 },
});
