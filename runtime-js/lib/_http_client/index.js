import { ClientRequest } from '../http/client/request.js';

export default { ClientRequest };
