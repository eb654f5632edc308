import { OutgoingMessage } from '../http/outgoing/message.js';
import { kHighWaterMark, kUniqueHeaders } from '../http/symbols.js';
import { validateHeaderName, validateHeaderValue } from '../http/validate.js';

export default { OutgoingMessage, kHighWaterMark, kUniqueHeaders, validateHeaderName, validateHeaderValue };
