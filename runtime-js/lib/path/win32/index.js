// `node:path/win32`

import path from '../index.js';

export default path.win32;
