// `node:console`

import { globalConsole } from 'native:console';

export default globalConsole;
