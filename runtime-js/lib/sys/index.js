// `node:sys`, the old name of `node:util`.

import util from '../util/index.js';

process.emitWarning('sys is deprecated. Use `node:util` instead.', 'DeprecationWarning', 'DEP0025');

export default util;
