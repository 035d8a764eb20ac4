import { defaultClientConditions } from "vite";

export default {
  // The plots are drawn in a worker, which has no document. This condition gives them one.
  resolve: { conditions: ["worker", ...defaultClientConditions] },
  optimizeDeps: { entries: ["index.html", "worker.js"] },
  worker: { format: "es" },
};
