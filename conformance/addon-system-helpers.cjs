// The functions of libuv that addons use around their own system calls.
const { compileAddon } = require('../examples/cures/build-addon.cjs');

console.log(require(compileAddon(`${__dirname}/fixtures/addons/system.c`)));
