from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default = False  # It stands in for django.contrib.admin, and is not this package's own config.
    default_site = "cardsite.site.Site"
