// The parts of a site. Each is a file at `url`, of `size` bytes, that holds `files` end to end.

/** A browser refuses thousands of requests at once, so each waits in one of these. */
const queues = Array(16).fill(Promise.resolve());

export function download(part, progress = () => {}) {
  const bytes = queues.shift().then(() => fetchPart(part, progress));
  queues.push(bytes.catch(() => {}));
  return bytes;
}

async function fetchPart(part, progress) {
  const reply = await fetch(part.url).catch(() => {
    throw `the file ${part.url} cannot be downloaded`;
  });
  if (!reply.ok) throw `the file ${part.url} is missing (error ${reply.status})`;
  const [bytes, reader] = [new Uint8Array(part.size), reply.body.getReader()];
  let length = 0;
  for (let read; !(read = await reader.read()).done; length += read.value.length) {
    if (length + read.value.length <= part.size) bytes.set(read.value, length);
    progress(read.value.length);
  }
  if (length !== part.size) throw `the file ${part.url} has ${length} bytes, and not ${part.size}`;
  return bytes;
}

/** Hands a part's files to the host, and returns their names. */
export function unpack(part, bytes, files) {
  let end = 0;
  return part.files.map(([name, size]) => {
    files.put(name, bytes.subarray(end, (end += size)));
    return name;
  });
}
