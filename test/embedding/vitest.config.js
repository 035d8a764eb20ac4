import base from "../../vitest.config.js";

// The checks that need a browser or another runtime. `.ci/embedding` installs those and runs these.
export default {
  ...base,
  test: { ...base.test, include: ["test/**/*.check.js"], hookTimeout: 120_000 },
};
