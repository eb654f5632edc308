// The frames of a connection that ask for an answer: SETTINGS and PING.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { http2Error, libraryError, PROTOCOL_FAULT } from './errors.js';
import { describeSettings, isStandard, settingEntries } from './settings.js';

const DEFAULT_MAX_OUTSTANDING = 10;

/** A callback that waits for the peer, as an asynchronous resource of `type`. */
class Question {
  #resource;
  #callback;
  #start = performance.now();

  constructor(type, callback) {
    this.#resource = new (load('async_hooks/resource.js').AsyncResource)(type);
    this.#callback = callback;
  }

  get elapsed() {
    return performance.now() - this.#start;
  }

  answer(...args) {
    this.#resource.runInAsyncScope(this.#callback, undefined, ...args);
    this.#resource.emitDestroy();
  }
}

export class Control {
  #connection;
  /** The SETTINGS frames that the peer has yet to acknowledge, and how many more wait for the socket. */
  #changes = [];
  #unsentChanges = 0;
  #pings = [];
  #pingCount = 0n;
  #localCustom;
  #remoteCustom;
  #local;
  #remote;

  constructor(connection) {
    this.#connection = connection;
  }

  get hasPendingSettings() {
    return this.#changes.length + this.#unsentChanges > 0;
  }

  get localSettings() {
    this.#local ??= describeSettings((id) => this.#connection.native.setting(id, true), this.#localCustom);
    return this.#local;
  }

  get remoteSettings() {
    this.#remote ??= describeSettings((id) => this.#connection.native.setting(id, false), this.#remoteCustom);
    return this.#remote;
  }

  #limit(name) {
    const given = this.#connection.options[name];
    return typeof given === 'number' ? given : DEFAULT_MAX_OUTSTANDING;
  }

  sendFirstSettings() {
    const { session, options } = this.#connection;
    try {
      this.#sendSettings(settingEntries(options.settings));
    } catch (error) {
      session.destroy(error);
    }
  }

  changeSettings(entries, callback) {
    const question = callback && new Question('HTTP2SETTINGS', callback);
    this.#unsentChanges++;
    this.#connection.whenOpen(() => {
      this.#unsentChanges--;
      this.#sendSettings(entries, question);
    });
  }

  #sendSettings(entries, question) {
    const { session, native } = this.#connection;
    const hasRoom = this.#changes.length < Math.max(this.#limit('maxOutstandingSettings'), 1);
    this.#changes.push(question);
    const custom = entries.filter(([id]) => !isStandard(id));
    if (custom.length > 0) this.#localCustom = { ...this.#localCustom, ...Object.fromEntries(custom) };
    const status = hasRoom ? native.settings(entries.flat()) : 0;
    if (!hasRoom) session.destroy(http2Error('MAX_PENDING_SETTINGS_ACK'));
    else if (status < 0) session.destroy(libraryError(status));
  }

  /** nghttp2 has refused an acknowledgement that nothing asked for. */
  receiveSettingsAck() {
    const question = this.#changes.shift();
    this.#local = undefined;
    const { session } = this.#connection;
    if (!question && session.listenerCount('localSettings') === 0) return;
    const settings = this.localSettings;
    question?.answer(null, settings, question.elapsed);
    session.emit('localSettings', settings);
  }

  /** @param {number[]} entries Ids and values, in turn. */
  receiveSettings(entries) {
    const { session, options } = this.#connection;
    for (let i = 0; options.remoteCustomSettings && i < entries.length; i += 2) {
      if (!options.remoteCustomSettings.includes(entries[i])) continue;
      this.#remoteCustom = { ...this.#remoteCustom, [entries[i]]: entries[i + 1] };
    }
    this.#remote = undefined;
    if (session.listenerCount('remoteSettings') > 0) session.emit('remoteSettings', this.remoteSettings);
  }

  /** Tells whether the ping was sent. */
  ping(given, callback) {
    const question = new Question('HTTP2PING', callback);
    if (this.#pings.length >= this.#limit('maxOutstandingPings')) {
      question.answer(http2Error('PING_CANCEL'));
      return false;
    }
    const payload = given ?? Buffer.alloc(8);
    if (!given) payload.writeBigUInt64BE(++this.#pingCount);
    this.#pings.push(question);
    this.#connection.native.ping(payload);
    return true;
  }

  receivePingAck(payload) {
    const { session, timing } = this.#connection;
    const question = this.#pings.shift();
    // An honest peer has no reason to answer what was not asked.
    if (!question) return session.destroy(libraryError(PROTOCOL_FAULT));
    const { elapsed } = question;
    if (timing) timing.pingRTT = elapsed;
    question.answer(null, elapsed, payload);
  }

  cancelPings() {
    for (const question of this.#pings.splice(0))
      process.nextTick(() => question.answer(http2Error('PING_CANCEL')));
  }
}
