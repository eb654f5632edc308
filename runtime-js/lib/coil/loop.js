// `coil:loop`: the health of this thread's loop. Loading it turns the metrics on.

import { metrics, prometheus } from 'native:diagnostics';

export default { metrics, prometheus };
