import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Debian puts it in /usr/sbin, which is not on every user's PATH. */
export const natsServerPath = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'nats-server'))
  .find(existsSync);

export const HOW_TO_GET_NATS = 'put `nats-server` on the PATH (Debian: apt-get install nats-server)';

/** A server on a free loopback port, with a store of its own, for the benchmark and the tests. */
export class NatsServer {
  port = -1;
  private readonly folder = mkdtempSync(join(tmpdir(), 'rxjs-metrics-nats-'));
  private child: ChildProcess | undefined;

  constructor(private readonly options: { config?: string; jetstream?: boolean } = {}) {}

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  /** After `kill`, it starts on the same port. */
  async start({ withStore = true } = {}): Promise<this> {
    const { config = '', jetstream = true } = this.options;
    const [store, file] = [join(this.folder, 'store'), join(this.folder, 'server.conf')];
    if (!withStore) rmSync(store, { recursive: true, force: true });
    writeFileSync(file, `listen: "${this.address}"\n${config}\n`);
    const args = ['--config', file, ...(jetstream ? ['--jetstream', '--store_dir', store] : [])];
    const child = (this.child = spawn(natsServerPath!, args, { stdio: ['ignore', 'ignore', 'pipe'] }));
    const stop = () => child.kill('SIGKILL');
    process.once('exit', stop);
    child.once('exit', () => process.off('exit', stop));
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.once('error', reject).once('exit', () => reject(new Error(`nats-server stopped:\n${log}`)));
      child.stderr.on('data', (text) => (log += text).includes('Server is ready') && resolve());
    });
    this.port = Number(/client connections on 127\.0\.0\.1:(\d+)/.exec(log)![1]);
    return this;
  }

  /** By default as in a crash: it gets no time to tidy up. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, 'exit');
    this.child = undefined;
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
