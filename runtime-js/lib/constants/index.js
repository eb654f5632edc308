// `node:constants`: the constants of `os`, `fs` and `crypto` in one object.

import { requireBuiltin } from 'native:loader';
import fsConstants from '../fs/constants.js';
import { constants } from '../os/constants.js';

const { dlopen, errno, priority, signals } = constants;

export default Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...fsConstants,
  ...requireBuiltin('crypto').constants,
});
