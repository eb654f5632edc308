// `node:cluster`

import { load } from 'native:loader';
import { cluster } from './cluster.js';

if (cluster.isPrimary) load('cluster/primary.js').becomePrimary();

export default cluster;
