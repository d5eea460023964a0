import * as fs from 'node:fs';
import * as path from 'node:path';
import { SparkCode } from '../../src';
import { docker } from '../../src/client/docker';
import { complete, eachLine, start } from '../../src/client/program';
import { TestCluster } from '../../src/testing';
import { CLI, scratch, WORD_COUNT } from '../real/host';

jest.setTimeout(20 * 60_000);

test('an image that is built once and pushed is pulled by a cluster that builds nothing', async () => {
  const folder = scratch();
  const settings = { version: 0.1, storage: { filesystem: { rootdirectory: folder } }, http: { addr: '127.0.0.1:0' } };
  fs.writeFileSync(path.join(folder, 'config.yml'), JSON.stringify(settings));
  const registry = start(['docker-registry', 'serve', path.join(folder, 'config.yml')]);
  const log: string[] = [];
  const address = await new Promise<string>((resolve, reject) => {
    registry.on('error', reject).on('exit', () => reject(new Error(log.join('\n'))));
    eachLine(
      registry,
      (line) => log.push(line) && line.replace(/listening on ([\d.:]+)/, (_, at) => (resolve(at), '')),
    );
  });
  const prebuilt = `${address}/team/spark-yarn:1`;
  let cluster: TestCluster | undefined;
  try {
    const built = await complete([process.execPath, CLI, 'image', 'build', '--tag', prebuilt], { cwd: folder });
    expect(built).toMatchObject({ status: 0, stdout: `${prebuilt}\n` });
    await docker('push', prebuilt);
    // Only the name goes: other clusters on this engine share the layers.
    await docker('rmi', prebuilt);
    log.length = 0;

    cluster = await TestCluster.start({ image: { prebuilt } });
    expect(log.join('\n')).toMatch(/GET \/v2\/team\/spark-yarn\/manifests\//);
    expect(cluster.stack.lastApply!.output).not.toContain('Image_Build');
    expect((await cluster.submit({ code: SparkCode.fromPythonFile(WORD_COUNT) })).output).toContain('hello 2');
  } finally {
    await cluster?.stop();
    await complete(['docker', 'rmi', prebuilt]);
    registry.kill();
    fs.rmSync(folder, { recursive: true });
  }
});
