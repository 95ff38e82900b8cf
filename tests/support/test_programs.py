import psycopg
import redis

from tests.support.servers import serve


def test_postgres_gives_an_empty_database(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SELECT count(*) FROM pg_stat_user_tables").fetchone() == (0,)


def test_redis_starts_empty(redis_url):
    with redis.Redis.from_url(redis_url) as connection:
        assert connection.dbsize() == 0


def test_chromium_shows_a_page_from_loopback(chromium):
    with serve(lambda call: (200, "text/html", "<h1>Ready</h1>")) as url:
        page = chromium.new_page()
        page.goto(url)
        assert page.inner_text("h1") == "Ready"
