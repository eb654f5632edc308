// A queueing network in modern classes: inheritance, getters, private fields, virtual calls and short-lived objects.
let seed = 12345;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
class Heap {
  #items = [];
  get size() {
    return this.#items.length;
  }
  push(item) {
    const items = this.#items;
    let at = items.length;
    while (at > 0 && item.before(items[(at - 1) >> 1])) {
      items[at] = items[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    items[at] = item;
  }
  pop() {
    const items = this.#items,
      top = items[0],
      last = items.pop();
    if (items.length === 0) return top;
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1].before(items[child])) child++;
      if (!items[child].before(last)) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return top;
  }
}
class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  minus({ x, y }) {
    return new Point(this.x - x, this.y - y);
  }
  get length() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}
class Happening {
  static count = 0;
  serial = 0;
  constructor(time, station) {
    this.serial = Happening.count++;
    this.time = time;
    this.station = station;
  }
  before(other) {
    return this.time < other.time || (this.time === other.time && this.serial < other.serial);
  }
}
class Arrival extends Happening {
  constructor(time, station, parcel) {
    super(time, station);
    this.parcel = parcel;
  }
  run(world) {
    this.station.accept(this.parcel, world);
  }
}
class Finish extends Happening {
  run(world) {
    this.station.finish(world);
  }
}
class Station {
  waiting = [];
  links = [];
  served = 0;
  constructor() {
    this.place = new Point(random(100), random(100));
  }
  accept(parcel, world) {
    if (this.waiting.push(parcel) === 1) this.start(world);
  }
  start(world) {
    world.events.push(new Finish(world.now + this.cost(this.waiting[0]), this));
  }
  cost(parcel) {
    return 1 + (parcel.weight % 3);
  }
  choose() {
    return this.links[random(this.links.length)];
  }
  finish(world) {
    const parcel = this.waiting.shift(),
      next = this.choose(parcel);
    this.served++;
    world.events.push(
      new Arrival(world.now + Math.ceil(next.place.minus(this.place).length), next, {
        ...parcel,
        hops: parcel.hops + 1,
      }),
    );
    if (this.waiting.length > 0) this.start(world);
  }
}
class Scale extends Station {
  cost(parcel) {
    return super.cost(parcel) + 2;
  }
}
class Sorter extends Station {
  choose(parcel) {
    return this.links[(parcel.weight + parcel.hops) % this.links.length];
  }
}
class Balancer extends Station {
  choose() {
    return this.links.reduce((best, link) => (link.waiting.length < best.waiting.length ? link : best));
  }
}
const stations = Array.from({ length: 80 }, (_, at) => new [Station, Scale, Sorter, Balancer][at % 4]());
for (const station of stations)
  for (let n = 0; n < 4; n++) station.links.push(stations[random(stations.length)]);
const world = { now: 0, events: new Heap() };
for (let n = 0; n < 400; n++)
  world.events.push(new Arrival(n, stations[n % 80], { weight: random(50), hops: 0 }));
for (let step = 0; step < 300000 && world.events.size > 0; step++) {
  const event = world.events.pop();
  world.now = event.time;
  event.run(world);
}
console.log(
  'classes-sim',
  world.now,
  stations.reduce((sum, { served }) => (sum * 31 + served) % 1000000007, 0),
);
