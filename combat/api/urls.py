from rest_framework.routers import SimpleRouter

from .views import SessionViewSet

router = SimpleRouter()
router.register("sessions", SessionViewSet, basename="session")

app_name = "combat-api"
urlpatterns = router.urls
