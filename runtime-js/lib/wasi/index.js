// node:wasi. It needs WebAssembly, which is not implemented. The module loads for packages that probe it.

import { notImplemented } from '../internal/errors.js';

class WASI {
  constructor() {
    throw notImplemented('WASI');
  }
}

export default { WASI };
