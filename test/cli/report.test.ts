import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Browser, chromium, Page } from 'playwright-core';
import { scratchFolder, sparkYarn } from './in-process';
import { Capacity, CapacityScheduler } from '../../src';

const { folder, write } = scratchFolder();
const EXAMPLE = join(__dirname, '../../examples/forecast');
const LAYOUT = join(EXAMPLE, 'capacity-scheduler.xml');
const CLUSTER = ['--nodes', '10x64g:16', '-D', 'yarn.scheduler.maximum-allocation-mb=65536'];
const report = (file: string, ...args: string[]) => sparkYarn('queues', 'report', file, ...CLUSTER, ...args);

test('writes the page of an invalid layout, and fails', async () => {
  const output = join(folder, 'invalid.html');
  const { status } = await report(
    write('invalid.xml', readFileSync(LAYOUT, 'utf8').replace('>60<', '>50<')),
    '-o',
    output,
  );
  expect(status).toBe(1);
  expect(readFileSync(output, 'utf8')).toContain('The ResourceManager would refuse this layout');
});

test('never writes over its layout', async () => {
  const layout = write('layout.xml', readFileSync(LAYOUT));
  expect(await report(layout, '-o', layout)).toMatchObject({ status: 2, stderr: expect.stringContaining('inputs') });
  expect(readFileSync(layout)).toEqual(readFileSync(LAYOUT));
});

test('names the file of a job that it cannot read', async () => {
  expect(await report(LAYOUT, '--jobs', write('vague.sh', 'spark-submit --queue <queue> a.py'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/vague\.sh: .*<queue>/),
  });
});

const executablePath = process.env
  .PATH!.split(delimiter)
  .map((directory) => join(directory, 'chromium'))
  .find((path) => existsSync(path));

(executablePath ? describe : describe.skip)('in a browser (skipped without chromium on PATH)', () => {
  jest.setTimeout(120_000);
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  });
  afterAll(() => browser.close());

  async function open(file: string, ...args: string[]): Promise<void> {
    const { status, stdout } = await report(file, '-o', '-', ...args);
    expect(status).toBe(0);
    await page.setContent(stdout);
  }
  const widthOf = async (selector: string) => (await page.locator(selector).first().boundingBox())!.width;
  const row = (path: string) => `tr:has(th[title="${path}"])`;

  test('queues are drawn to scale, beside their limits, warnings and jobs', async () => {
    await open(LAYOUT, '--jobs', join(EXAMPLE, 'nightly.sh'));
    const whole = await widthOf(`${row('root')} .guarantee`);
    expect((await widthOf(`${row('root.prod.streaming')} .guarantee`)) / whole).toBeCloseTo(0.15);
    expect((await widthOf(`${row('root.prod.streaming')} .maximum`)) / whole).toBeCloseTo(0.3);
    expect((await widthOf('a[title^="root.prod.etl:"]')) / (await widthOf('.bands'))).toBeCloseTo(0.45);
    expect(await page.innerText(row('root.default'))).toMatch(/64 GiB\s+10%\s+128 GiB/);
    expect(await page.innerText(`${row('root.default')} + tr`)).toContain('containers up to 8 GiB');
    expect(await page.innerText('#warnings')).toContain('root.analytics.adhoc');
    expect(await page.locator('.verdict').allInnerTexts()).toEqual([
      expect.stringContaining('40 of 40'),
      expect.stringContaining('6 of 20'),
      expect.stringContaining('rejected'),
    ]);
    expect(await page.locator('script, link, [src], [href]:not([href^="#"])').count()).toBe(0);
  });

  test('each node label has a chart of its own', async () => {
    await open(LAYOUT, '--nodes', '2x64g:16@gpu');
    expect(await page.locator('h2').allInnerTexts()).toEqual(expect.arrayContaining(['Queues on nodes labelled gpu']));
  });

  test('names stay text', async () => {
    const name = '"><img src=x><b>&amp;';
    const escaped = name.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
    const layout = write('fair.xml', `<allocations><queue name="${escaped}"/><queue name="__proto__"/></allocations>`);
    await open(layout, '--jobs', write('job.sh', `spark-submit --name '${name}' --queue '${name}' a.py`));
    expect((await page.locator('tbody th').allInnerTexts()).map((text) => text.trim())).toEqual([
      'root',
      name,
      '__proto__',
    ]);
    expect(await page.innerText('h3')).toContain(name);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('200 queues each keep a readable row, and one repeated warning does not flood the page', async () => {
    const scheduler = new CapacityScheduler();
    for (let department = 0; department < 10; department++) {
      const parent = scheduler.addQueue(`department-${department}`, { capacity: Capacity.percent(10) });
      for (let team = 0; team < 20; team++) parent.addQueue(`team-${team}`, { capacity: Capacity.percent(5) });
    }
    await open(write('large.xml', scheduler.toXml()));
    expect(await page.locator('tbody th:visible').count()).toBe(211);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(1280);
    expect(
      await page.evaluate('[...document.querySelectorAll("td, th")].some((c) => c.scrollWidth > c.clientWidth)'),
    ).toBe(false);
    expect(await page.locator('#warnings li').count()).toBeGreaterThanOrEqual(200);
    expect(await page.locator('#warnings li:visible').count()).toBeLessThan(20);
  });
});
