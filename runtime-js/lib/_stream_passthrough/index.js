import Stream from '../stream/index.js';

export default Stream.PassThrough;
