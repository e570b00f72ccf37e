import { Configuration, DatasetsApi, JobsApi, ModelsApi, ResultsApi } from "./generated";

declare const process: { argv: string[] };

async function main(basePath: string, table: string) {
  const service = new Configuration({ basePath });
  const jobs = new JobsApi(service), models = new ModelsApi(service), prefer = "wait=60";
  const dataset = await new DatasetsApi(service).uploadDataset({ body: new Blob([table]) });
  const fit = await jobs.createJob({
    prefer,
    jobSubmission: { method: "tclust", datasetId: dataset.id, params: { k: 3 }, grid: { alpha: [0.04] } },
  });
  const model = await models.createModel({ modelRequest: { name: "typescript", jobId: fit.id } });
  const scores = await models.scoreRows({ ref: model.id, scoreRequest: { data: [[950, 2, 3.1, 11]] } });
  const bulk = await jobs.createJob({ prefer, jobSubmission: { model: model.id, datasetId: dataset.id } });
  const rows = await new ResultsApi(service).listRows({ jobId: bulk.id });
  console.log(dataset.rows, fit.status, scores.items[0].flagged, rows.items.length);
}

main(process.argv[2], process.argv[3]);
