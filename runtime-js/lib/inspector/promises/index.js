// `node:inspector/promises`

import { promisify } from '../../util/promisify.js';
import inspector from '../index.js';

class Session extends inspector.Session {}
Session.prototype.post = promisify(inspector.Session.prototype.post);

export default { ...inspector, Session };
