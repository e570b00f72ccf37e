import io
import sys

from generated import Client, models
from generated.api.datasets import upload_dataset
from generated.api.jobs import create_job
from generated.api.models import create_model, score_rows
from generated.api.results import get_monitoring, get_result, list_rows
from generated.types import File

client, grid = Client(sys.argv[1]), models.TclustJobGrid()
grid["alpha"] = {"start": 0, "stop": 0.08, "step": 0.02}
dataset = upload_dataset.sync(client=client, body=File(io.BytesIO(sys.argv[2].encode())))
params = models.TclustSettings(k=3)
tclust = models.TclustJob(method="tclust", params=params, grid=grid, dataset_id=dataset.id)
fit = create_job.sync(client=client, body=tclust, prefer="wait=60")
model = create_model.sync(client=client, body=models.ModelRequest(name="python", job_id=fit.id))
row = models.ScoreRequest(data=[[950, 2, 3.1, 11]])
[verdict] = score_rows.sync(model.id, client=client, body=row).items
stored = models.ScoringJob(model=model.id, dataset_id=dataset.id)
bulk = create_job.sync(client=client, body=stored, prefer="wait=60")
rows = list_rows.sync(bulk.id, client=client).items
print(dataset.rows, fit.status, str(verdict.flagged).lower(), len(rows))
points = get_monitoring.sync(fit.id, client=client).points
print(len(points), get_result.sync(fit.id, client=client, fit=2).sizes)
