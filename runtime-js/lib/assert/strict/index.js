// `node:assert/strict`

import assert from '../index.js';

export default assert.strict;
