import Stream from '../stream/index.js';

export default Stream.Duplex;
