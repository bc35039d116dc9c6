// Keeps a person's work through reloads, Back and changes of section, and writes it into the address as a link.
//
// An address is #SECTION/NAME?DATA. A piece of work has an id, under which the tab stores its latest data. Our own history
// entries hold that id, so going back never undoes later edits. An address without one is a link, and is new work.

const LONGEST_LINK = 200_000;

export function address() {
  const [place, encoded] = location.hash.slice(1).split("?");
  const [section, name] = place.split("/");
  return { section, name, encoded };
}

/** The name that was last open in a section. */
export function lastName(section) {
  return read(`name ${section}`);
}

export class Work {
  /** The work that the address stands for, in a section's game or example. Its `data` is {} if there is none yet. */
  static open(section, name) {
    const [place, { encoded }] = [`${section}/${name}`, address()];
    const id = history.state?.place === place ? history.state.id : encoded ? undefined : read(`latest ${place}`);
    write(`name ${section}`, name);
    return new Work(place, id, read(`work ${id}`) ?? decode(encoded)).enter("replaceState");
  }

  /** Opens new work in another place. */
  static start(place, data) {
    location.hash = `${place}?${encode(data)}`;
  }

  constructor(place, id, data) {
    Object.assign(this, { place, id: id ?? randomId(), data });
  }

  /** New work in the same place. Back returns to this one. */
  successor() {
    return new Work(this.place, undefined, {}).enter("pushState");
  }

  /** `data.private` is for this tab alone, and stays out of links. */
  save(data) {
    write(`work ${this.id}`, (this.data = data));
    if (history.state?.id === this.id) this.setAddress("replaceState");
  }

  /** Undefined if the work is too large for a link. */
  get link() {
    const shared = encode({ ...this.data, private: undefined });
    return shared.length <= LONGEST_LINK ? this.url(shared) : undefined;
  }

  enter(how) {
    write(`latest ${this.place}`, this.id);
    write(`work ${this.id}`, this.data);
    this.setAddress(how);
    return this;
  }

  setAddress(how) {
    try {
      history[how]({ place: this.place, id: this.id }, "", this.link ?? this.url(""));
    } catch {
      // Safari limits how often the address may change. The tab's own copy is up to date.
    }
  }

  url(encoded) {
    return `${location.href.split("#")[0]}#${this.place}${encoded && "?"}${encoded}`;
  }
}

export function randomId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

function read(key) {
  return JSON.parse(sessionStorage.getItem(`deepen ${key}`)) ?? undefined;
}

function write(key, value) {
  try {
    sessionStorage.setItem(`deepen ${key}`, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(`deepen ${key}`); // The store is full. The address is then the newer copy.
  }
}

/** As base64url, which chat programs and mail leave whole. */
function encode(data) {
  const json = JSON.stringify(data);
  const bytes = Array.from(new TextEncoder().encode(json), (byte) => String.fromCharCode(byte)).join("");
  return json === "{}" ? "" : btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decode(encoded) {
  if (!encoded) return {};
  try {
    const bytes = Uint8Array.from(atob(encoded.replaceAll("-", "+").replaceAll("_", "/")), (one) => one.charCodeAt(0));
    return { ...JSON.parse(new TextDecoder().decode(bytes)), private: undefined };
  } catch {
    throw new Error("This link is damaged. Perhaps only a part of it was copied.");
  }
}
