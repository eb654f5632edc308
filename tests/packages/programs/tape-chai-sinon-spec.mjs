// A spec run by tape, with chai's assertions and sinon's stubs and fake timers.
import fs from 'node:fs';
import { expect } from 'chai';
import sinon from 'sinon';
import test from 'tape';

const readLater = (path) => new Promise((resolve) => setTimeout(() => resolve(fs.readFileSync(path, 'utf8')), 60_000));

test('a minute passes at once', async (t) => {
  const clock = sinon.useFakeTimers({ now: 0, toFake: ['setTimeout', 'Date'] });
  const read = sinon.stub(fs, 'readFileSync').returns('stubbed');
  const result = readLater('/settings');
  await clock.tickAsync(60_000);
  const now = new Date();
  sinon.restore();
  t.equal(await result, 'stubbed');
  t.equal(now.toISOString(), '1970-01-01T00:01:00.000Z');
  t.ok(read.calledOnceWith('/settings', sinon.match.string));
});

test('chai explains a difference', (t) => {
  t.plan(3);
  t.deepEqual(new Map([[1, [Buffer.from('a')]]]), new Map([[1, [Buffer.from('a')]]]));
  t.doesNotThrow(() => expect({ a: new Set([1]) }).to.have.deep.property('a', new Set([1])));
  t.throws(() => expect([1, { b: 2 }]).to.eql([1]), /expected \[ 1, \{ b: 2 \} \] to deeply equal \[ 1 \]/);
});
