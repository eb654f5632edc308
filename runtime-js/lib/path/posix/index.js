// `node:path/posix`

import path from '../index.js';

export default path.posix;
