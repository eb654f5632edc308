// node:sqlite. It is not implemented. The module loads for packages that offer it as one driver of several.

import { notImplemented } from '../internal/errors.js';

function refuse() {
  throw notImplemented('node:sqlite');
}

export default {
  DatabaseSync: refuse,
  StatementSync: refuse,
  Session: refuse,
  constants: {},
  backup: refuse,
};
