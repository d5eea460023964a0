import { Testing, TerraformStack } from 'cdktf';
import { HdfsFile, YarnCluster } from '../../src';
import { PlainDisplay } from '../../src/cli/cluster/display';
import { partNamer } from '../../src/cli/cluster/parts';
import { Progress } from '../../src/cli/cluster/progress';

function partsOf(...ids: string[]): string[] {
  const stack = new TerraformStack(Testing.app(), 'dev');
  const [cluster] = ids.map((id) => new YarnCluster(stack, id));
  new HdfsFile(stack, 'Input', { cluster, path: '/in', content: 'text' });
  const { resource } = stack.toTerraform();
  const addresses = Object.keys(resource).flatMap((type) =>
    Object.keys(resource[type]).map((name) => `${type}.${name}`),
  );
  return [...new Set(addresses.map(partNamer({ resource })))].sort();
}

function follow(events: object[]) {
  const lines: string[] = [];
  const partOf = (address: string) => address.split(/[._]/)[1];
  const progress = new Progress(partOf, new PlainDisplay((line) => lines.push(line.replace(/[\d.]+ s$/, 'T'))));
  for (const event of events) progress.read(JSON.stringify(event));
  return { lines, errors: progress.errors };
}
const planned = (addr: string, action: string) => ({ type: 'planned_change', change: { resource: { addr }, action } });
const hook = (type: string, addr: string, output?: string) => ({ type, hook: { resource: { addr }, output } });
const failure = (address: string, summary: string) => ({ diagnostic: { severity: 'error', summary, address } });

test('every resource of a cluster belongs to a part that has a name', () => {
  expect(partsOf('Cluster')).toEqual([
    ...['HDFS', 'History servers', 'Image', 'Input', 'Network and volumes', 'NodeManagers'],
    ...['Readiness', 'ResourceManager', 'Web proxy'],
  ]);
  expect(partsOf('Default')).toEqual(partsOf('Cluster'));
  expect(partsOf('Blue', 'Green')).toEqual(expect.arrayContaining(['Blue/HDFS', 'Green/HDFS', 'Input']));
});

test('a part that is replaced is done only after it is made again', () => {
  const once = [hook('apply_start', 'c.Job'), hook('apply_complete', 'c.Job')];
  expect(follow([planned('c.Job', 'replace'), ...once]).lines).toEqual(['Job: starting']);
  expect(follow([planned('c.Job', 'replace'), ...once, ...once]).lines).toEqual(['Job: starting', 'Job: done after T']);
});

test('an image, which a destroy keeps, is not said to be removed', () => {
  const steps = (address: string) => [hook('apply_start', address), hook('apply_complete', address)];
  const [build, image] = ['d.C_Image_Build_0123ABCD', 'd.C_Image_0123ABCD'];
  const removals = [build, image, 'c.Job'].flatMap((address) => [planned(address, 'delete'), ...steps(address)]);
  expect(follow(removals).lines).toEqual(['Job: removing', 'Job: done after T']);
  // A prebuilt image takes the place of a built one.
  const change = [planned(build, 'delete'), planned(image, 'replace'), ...steps(build), ...steps(image)];
  expect(follow(change).lines).toEqual(['C: starting']);
});

test('a build shows only its steps, until it fails', () => {
  const build = 'd.C_Image_Build_0123ABCD';
  const output = ['Step 1/2 : RUN fetch', 'no route to the mirror'].map((line) =>
    hook('provision_progress', build, line),
  );
  const { lines, errors } = follow([
    ...[planned(build, 'create'), hook('apply_start', build), ...output],
    ...[hook('apply_errored', build), failure(build, 'local-exec provisioner error')],
  ]);
  expect(lines).toEqual(['C: starting', 'C: Step 1/2 : RUN fetch', 'C: failed after T']);
  expect(errors).toEqual(['C failed.\nStep 1/2 : RUN fetch\nno route to the mirror']);
});

test("the provider's own errors are passed on", () => {
  expect(follow([failure('c.Proxy', 'port is already allocated')]).errors).toEqual([
    'Proxy failed.\nport is already allocated',
  ]);
});
