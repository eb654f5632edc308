// node:sea. Coil builds no single executable applications, so a program is never in one.

import { codedError } from '../internal/errors.js';

function refuse() {
  const message = 'Operation cannot be invoked when not in a single-executable application';
  throw codedError(Error, 'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION', message);
}

export default {
  isSea: () => false,
  getAsset: refuse,
  getRawAsset: refuse,
  getAssetAsBlob: refuse,
  getAssetKeys: refuse,
};
