import * as path from 'node:path';
import { CLI, scratch } from './host';
import { docker, WITH_BUILD_MS } from './support';
import { complete } from '../../src/client/program';

const SPARK = '/opt/spark/jars/*';
const REPORT = '/launchers/report.jar';

let container: string;

beforeAll(async () => {
  const { stdout, stderr, status } = await complete(['node', CLI, 'image', 'build'], { cwd: scratch() });
  if (status !== 0) throw new Error(stderr);
  const options = ['--detach', '--rm', '--network=none', '--hostname=localhost', '--user=root'];
  container = docker('run', ...options, stdout.trim(), 'sleep', '600');
  docker('cp', path.join(__dirname, 'launchers'), `${container}:/`);
  docker('exec', container, '/launchers/prepare');
}, WITH_BUILD_MS);

afterAll(() => container && docker('kill', container));

const run = (folder: string, ...command: string[]) =>
  docker('exec', `--workdir=/launchers/${folder}`, container, 'env', ...command);

describe('the Java wrapper', () => {
  const options = (flag: string, ...entries: string[]) => [flag, [...entries, REPORT].join(':'), 'Report'];

  test.each<[folder: string, command: string[], winner: string, hasArchive: boolean]>([
    ['with-jar', ['java', ...options('-cp', '*', SPARK)], 'own', false],
    ['with-jar', ['java', ...options('-cp', './*', SPARK)], 'own', false],
    ['with-jar', [`CLASSPATH=*:${SPARK}:${REPORT}`, 'java', 'Report'], 'own', false],
    ['with-class', ['java', ...options('-cp', '', SPARK)], 'own', false],
    ['with-class', ['java', ...options('-cp', '.', SPARK)], 'own', false],
    ['empty', ['java', ...options('-cp', '/opt/spark/jars/own.jar', SPARK)], 'own', false],
    ['with-jar', ['java', '-cp', SPARK, ...options('--class-path', 'own.jar', SPARK)], 'own', false],
    ['empty', [`CLASSPATH=${SPARK}`, `JDK_JAVA_OPTIONS=-cp ${REPORT}`, 'java', 'Report'], 'none', false],
    ['empty', [`CLASSPATH=${SPARK}`, 'java', '-jar', REPORT, '-cp', SPARK], 'none', false],
    ['empty', [`CLASSPATH=${REPORT}`, 'java', 'Report', '-cp', SPARK], 'none', false],
  ])('in the folder %s, %j finds the classes that Java would', (folder, command, winner, hasArchive) => {
    const through = (java: string) => run(folder, ...command.map((word) => (word === 'java' ? java : word)));
    const wrapped = through('/opt/java/bin/java');
    expect(wrapped).toBe(through('/opt/jre/bin/java'));
    expect(wrapped).toContain(`SparkConf: ${winner}\n`);
    expect(wrapped).toContain(`archive: ${hasArchive}`);
  });

  test.each<[folder: string, words: string[]]>([
    ['with-jar', options('-cp', SPARK, '*')],
    ['with-jar', options('-classpath', '', '.', SPARK)],
    ['with-class', options('--class-path', '*', './*', 'absent.jar', SPARK)],
    ['empty', ['--add-opens', 'java.base/java.io=ALL-UNNAMED', `--class-path=${SPARK}:${REPORT}`, 'Report']],
  ])('in the folder %s, %j keeps the class-data archive', (folder, words) => {
    // With -Xshare:on, Java refuses to start if it cannot map the archive.
    const report = run(folder, '/opt/java/bin/java', '-Xshare:on', ...words);
    expect(report).toContain("SparkConf: Spark's\narguments: \narchive: true");
  });

  test("Spark's own launcher keeps the archive", () => {
    const command = ['SPARK_SUBMIT_OPTS=-Xshare:on', 'spark-submit', '--master=local', '--class=Report', REPORT];
    expect(run('empty', ...command)).toContain('archive: true');
  });
});

test("hadoop opens the packages that Hadoop's own launcher opens, and passes over unknown JVM options as it does", () => {
  const report = run('empty', 'HADOOP_OPTS=-Xshare:on -XX:+UseParNewGC', 'hadoop', 'jar', REPORT);
  expect(report).toContain('archive: true');
  expect(report.match(/(?<=^open: ).*/gm)).toEqual([
    ...['io', 'lang', 'lang.reflect', 'math', 'net', 'text', 'util', 'util.concurrent', 'util.zip'].map(
      (name) => `java.${name}`,
    ),
    'sun.security.util',
    'sun.security.x509',
  ]);
});
