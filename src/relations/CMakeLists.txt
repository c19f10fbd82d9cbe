benchaudit_stage(relations)
