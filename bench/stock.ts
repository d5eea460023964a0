import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HEAVY_JOB, JOB_FLAGS, measureIdle, run, Samples, scratch, seconds, WORD_COUNT } from './measure';
import { Capacity, CapacityScheduler } from '../src';
import { writeSiteFiles } from '../src/agent/files';

const folder = path.join(scratch, 'stock');
const compose = (...args: string[]) =>
  run(['docker-compose', '--project-name', path.basename(scratch).toLowerCase(), ...args], folder);
export const down = () => compose('down', '--timeout', '0');

/** Only what a cluster needs to work. All else is Hadoop's, Spark's and the JVM's default. */
const NEEDED = {
  'fs.defaultFS': 'hdfs://namenode:8020',
  'yarn.resourcemanager.hostname': 'resourcemanager',
  'yarn.nodemanager.resource.memory-mb': '4096',
  'yarn.nodemanager.resource.cpu-vcores': '4',
  'yarn.nodemanager.aux-services': 'spark_shuffle',
  'yarn.nodemanager.aux-services.spark_shuffle.class': 'org.apache.spark.network.yarn.YarnShuffleService',
  'yarn.nodemanager.aux-services.spark_shuffle.classpath': '/opt/hadoop/shuffle/*',
  'yarn.nodemanager.vmem-check-enabled': 'false',
  'yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage': '100',
  'yarn.log-aggregation-enable': 'true',
};

/** Hadoop's jars have no capacity-scheduler.xml. This is the layout of the one in its distribution. */
export function stockLayout(): string {
  const scheduler = new CapacityScheduler();
  scheduler.addQueue('default', { capacity: Capacity.percent(100) });
  return scheduler.toXml();
}

export function prepare(image: string): void {
  const configuration = path.join(folder, 'conf');
  writeSiteFiles(configuration, NEEDED);
  fs.writeFileSync(path.join(configuration, 'capacity-scheduler.xml'), stockLayout());
  fs.writeFileSync(path.join(configuration, 'spark-defaults.conf'), 'spark.shuffle.service.enabled true\n');
  const jobs = [WORD_COUNT, HEAVY_JOB].map((file) => `${file}:/jobs/${path.basename(file)}:ro`);
  const commands = {
    namenode: 'hdfs namenode -format -nonInteractive && exec hdfs namenode',
    datanode: 'exec hdfs datanode',
    resourcemanager: 'exec yarn resourcemanager',
    nodemanager1: 'exec yarn nodemanager',
    nodemanager2: 'exec yarn nodemanager',
    client: 'exec sleep infinity',
  };
  const ports: Record<string, string[]> = { namenode: ['127.0.0.1::9870'], resourcemanager: ['127.0.0.1::8088'] };
  const service = (hostname: string, command: string) => ({
    ...{ image, hostname, command: ['sh', '-c', command], ports: ports[hostname] },
    environment: { JAVA_HOME: '/opt/jre' }, // the plain JRE, without our launcher
    volumes: [`${configuration}:/etc/hadoop/conf:ro`, ...jobs],
  });
  const services = Object.fromEntries(
    Object.entries(commands).map(([name, command]) => [name, service(name, command)]),
  );
  fs.writeFileSync(path.join(folder, 'compose.yaml'), JSON.stringify({ services }));
}

async function waitFor(address: string, bean: string, isReady: (attributes: Record<string, unknown>) => boolean) {
  for (const deadline = Date.now() + 300_000; Date.now() < deadline; await sleep(200)) {
    const curl = ['--silent', '--fail', '--max-time', '20', `http://${address.trim()}/jmx?qry=Hadoop:service=${bean}`];
    const { status, stdout } = spawnSync('curl', curl, { encoding: 'utf8' });
    const beans: Record<string, unknown>[] = status === 0 ? JSON.parse(stdout).beans : [];
    if (beans.some(isReady)) return;
  }
  throw new Error(`The stock cluster's ${bean} never became ready.`);
}

async function up(): Promise<void> {
  compose('up', '--detach');
  const [nameNode, resourceManager] = [compose('port', 'namenode', '9870'), compose('port', 'resourcemanager', '8088')];
  await waitFor(
    resourceManager,
    'ResourceManager,name=RMNMInfo',
    (bean) => `${bean.LiveNodeManagers}`.split('RUNNING').length > 2,
  );
  await waitFor(
    nameNode,
    'NameNode,name=FSNamesystemState',
    (bean) => bean.FSState === 'Operational' && bean.NumLiveDataNodes === 1,
  );
}

export async function measureStock(samples: Samples, withHeavyJob: boolean): Promise<void> {
  const submit = (file: string) =>
    compose('exec', '-T', 'client', 'spark-submit', ...JOB_FLAGS, `/jobs/${path.basename(file)}`);
  const ready = await seconds(up);
  samples.add('ready', 'stock', ready);
  samples.add('firstResult', 'stock', ready + (await seconds(() => submit(WORD_COUNT))));
  await samples.time('nextJob', 'stock', () => submit(WORD_COUNT));
  await measureIdle(samples, 'stock', compose('ps', '--quiet').trim().split('\n'));
  if (withHeavyJob) await samples.time('heavyJob', 'stock', () => submit(HEAVY_JOB));
  down();
}
