import assert from 'node:assert/strict';
import tls from 'node:tls';
import { greet, identity, pem, serve } from './support.mjs';

const server = await serve({ ...identity('server'), ca: [] });
assert.equal(await greet(server), 'hello');
assert.equal(await greet(server, { ca: pem('self') }), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
assert.equal(tls.getCACertificates('extra').length, 1);

tls.setDefaultCACertificates([pem('self')]);
assert.equal(await greet(server), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
assert.equal(await greet(await serve(identity('self'))), 'hello');
