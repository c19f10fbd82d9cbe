benchaudit_stage(published)
