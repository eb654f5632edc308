// `node:string_decoder`

import { StringDecoder } from './string-decoder.js';

export default { StringDecoder };
