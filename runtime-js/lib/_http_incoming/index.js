import { IncomingMessage, readStart, readStop } from '../http/incoming.js';

export default { IncomingMessage, readStart, readStop };
