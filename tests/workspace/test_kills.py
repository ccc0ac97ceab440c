from tests.support.dovecot import run_dovecot
from tests.support.kills import run_kills


def test_kills_at_random_moments_lose_nothing_and_send_nothing_twice(new_workspace, tmp_path):
    with run_dovecot() as dovecot:
        outcome = run_kills(30, 1, dovecot, lambda: new_workspace("sqlite"), tmp_path)
    assert outcome.kills == 30
    assert outcome.faults == {"approval": [], "lesson": [], "message": []}
