from tests.postgres import Postgres
from tests.storm import Storm, mixed_jobs, outcomes


def test_every_accepted_job_ends_once_with_the_result_of_a_calm_run(server, postgres):
    requests = mixed_jobs(50)
    calm = outcomes(server, [server.submit(**request) for request in requests])
    with Postgres() as doomed, Storm(doomed) as storm:
        found, endings = storm.run(requests)
    assert endings == [1] * 50
    assert found == calm
